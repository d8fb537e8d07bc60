"""Pictures, as SVG and PDF. Only these modules import matplotlib."""
