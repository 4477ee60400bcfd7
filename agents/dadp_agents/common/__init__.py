"""What agents share: data windows, the training loop, and the history kept while acting."""
