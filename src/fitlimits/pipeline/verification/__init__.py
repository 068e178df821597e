"""`fitlimits verify`: do two runs of the workflow agree?"""
