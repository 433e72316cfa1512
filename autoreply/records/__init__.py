"""Looking back over the store: finding a chat, reading one, and counting them."""
