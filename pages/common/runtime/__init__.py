"""What surrounds the pages: state, links, exports, serving and launching."""
