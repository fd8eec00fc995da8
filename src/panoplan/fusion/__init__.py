"""From placed photos to the rooms of one storey. Lengths are in metres, or nearly so until the plan is scaled."""
