"""What runs beside the crawl's own folder: budgets, commands, totals and the trainer."""
