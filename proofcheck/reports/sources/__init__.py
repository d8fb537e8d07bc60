"""What is particular to the two source documents: which instances, runs and statements a full report covers."""
