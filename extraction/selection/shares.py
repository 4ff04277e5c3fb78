"""How the queue of new sentences is shared out. The rest goes in the model's order."""

HELD_OUT_SHARE = 0.2  # from dev and test films
CONTROL_SHARE = 0.1  # from training films, at random
TRAINING_CONTROL_SHARE = CONTROL_SHARE / (1 - HELD_OUT_SHARE)  # the same, of training films alone
