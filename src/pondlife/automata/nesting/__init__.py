"""What Pocket Life and Nested Drift share: cells that have a compass and an identity, and that hold other cells."""
