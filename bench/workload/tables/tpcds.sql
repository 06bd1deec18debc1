call dsdgen(sf = $scale);
