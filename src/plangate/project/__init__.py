"""A project on disk: finding its configuration and its plans, and what git says of them."""
