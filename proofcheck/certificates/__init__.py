"""Writing certificates. Nothing here is trusted: `proofcheck.checker` decides what they establish."""
