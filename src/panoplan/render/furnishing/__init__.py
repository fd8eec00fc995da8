"""What stands in rooms, hangs on their walls and is built into them."""
