-- One metric's distance among those that stat_distances gives.
CREATE MACRO stat_distance(metric, distances) AS CASE metric
    WHEN 'nominal' THEN distances['nominal']
    WHEN 'interval' THEN distances['interval']
    WHEN 'ordinal' THEN distances['ordinal']
    WHEN 'jaccard' THEN distances['jaccard']
    WHEN 'masi' THEN distances['masi']
END
