"""Sample programs. Run one from the folder above: python -m mains.main_p3"""
