"""The experiment of Elgersma and de Rijke, "Learning to Recognize Blogs" (2006), section 3."""
