"""All that reads or writes a path of the user's choosing. A student's app never imports it."""
