"""What a bag shows: its instructions, its episodes, and a study's table."""
