"""The networks, their layers, and the tensors that they read.

Shape letters: b windows, p word pieces, n words, l letters, t triggers, c concepts, m attention
heads, v graph nodes, w span widths, k labels (event types, or the roles of one type), d width of
a vector.
"""
