import signal


def heed_ctrl_c():
    """For a child process: under a shell's `&`, it would inherit an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
