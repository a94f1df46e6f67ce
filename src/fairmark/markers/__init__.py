"""What markers enter at the desk, and what `grade` leaves for the desk to show."""
