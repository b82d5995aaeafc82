"""Which records of a snapshot an export gives, and why it leaves out the others."""
