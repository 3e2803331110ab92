"""The live editor: a server around the other jobs, and the page that it serves."""
