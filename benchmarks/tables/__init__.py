"""Tables in no particular format, and their writers."""
