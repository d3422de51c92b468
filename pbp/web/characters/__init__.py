"""Characters' sheets, and the forms that make and edit them."""
