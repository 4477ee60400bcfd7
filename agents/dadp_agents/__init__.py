"""The reference agents. They plug into dadp-bench through its public API, as anyone's would."""
