"""Files, streams, cameras, microphones and chat, all put on one media clock."""
