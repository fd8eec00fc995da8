"""What every part needs of the machine: atomic writes, threads and progress."""
