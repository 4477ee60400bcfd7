"""Instruments for looking inside an encoder or an agent."""
