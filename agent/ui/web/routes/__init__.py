"""What the pages ask for. Private to them: any of it may change in any release."""
