"""What all the learners share: the scorer, its training, files of arrays, and the split by site."""
