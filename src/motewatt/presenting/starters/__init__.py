"""Files for users to start from."""
