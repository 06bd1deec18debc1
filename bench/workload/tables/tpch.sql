call dbgen(sf = $scale);
