"""Several registered views of one room: label each from all the others."""
