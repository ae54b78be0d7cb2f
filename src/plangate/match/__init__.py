"""Pure functions that measure shared melody. Nothing here knows of files, licences or output."""
