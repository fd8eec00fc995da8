"""What the page of a tour is told: its photos, the ways between them, the plan and the model."""
