"""Documents to hand in. Their content is `blocks`, which `html`, `word` and `workbook` write."""
