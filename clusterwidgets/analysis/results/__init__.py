"""What users hold: trees and partitions, and placing new rows in them."""
