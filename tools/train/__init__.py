"""One command per shipped model; each model's card gives its own."""
