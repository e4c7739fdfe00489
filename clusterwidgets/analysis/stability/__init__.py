"""Whether clusters survive a disturbance of the table."""
