"""A labelled table as CSV, Excel or SPSS, with the user's columns as their own file had them."""
