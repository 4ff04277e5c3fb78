"""The networks, their layers, and the tensors that they read.

Shape letters: b windows, p subword tokens, n words, l characters, t triggers, c concepts, m
attention heads, v graph nodes, w span widths, k labels (event types, or the roles of one type), d
vector width.
"""
