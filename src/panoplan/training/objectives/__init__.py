"""What is learnt: each objective turns a batch into named losses."""
