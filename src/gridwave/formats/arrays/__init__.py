"""Arrays in files, in stores and in memory."""
