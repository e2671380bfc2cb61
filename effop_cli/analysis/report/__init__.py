"""`report`: the main results, and the data for a page that shows them."""
