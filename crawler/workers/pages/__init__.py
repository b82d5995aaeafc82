"""Learning to label pages: the job that runs rounds, and the job that labels the stored pages again."""
