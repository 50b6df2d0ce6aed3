SELECT 1
select * from Orders;
SELECT o.* FROM shop.orders o, shop.users AS u WHERE o.user_id = u.id
SELECT * FROM a NATURAL JOIN b LEFT JOIN c USING (id) RIGHT OUTER JOIN d ON c.id = d.id, e
SELECT * FROM ((a JOIN b ON a.id = b.id) JOIN c ON c.id = b.id)
SELECT 'it is FROM nowhere; JOIN x' /* FROM y; */ FROM a -- JOIN z
SELECT (SELECT MAX(n) FROM b), CASE WHEN EXISTS (SELECT 1 FROM c) THEN 1 END FROM a ORDER BY (SELECT 1 FROM d)
WITH a AS (SELECT * FROM s.a), b AS (SELECT * FROM a) SELECT * FROM b JOIN s.b x ON 1 = 1
SELECT * FROM (WITH a AS (SELECT 1 FROM b) SELECT * FROM a) x JOIN a ON 1 = 1
WITH RECURSIVE tree AS (SELECT id FROM nodes UNION ALL SELECT e.id FROM edges e JOIN tree ON e.up = tree.id) SELECT * FROM tree
SELECT SUM(n) OVER w FROM a JOIN b ON a.id = b.id WINDOW w AS (PARTITION BY k), v AS (ORDER BY k)
INSERT INTO s.t (a, b) VALUES (1, 'x'), ((SELECT MAX(a) FROM u), 'y')
INSERT INTO t SELECT * FROM t WHERE n > 0
UPDATE t SET n = (SELECT MAX(n) FROM t), m = 2 WHERE id NOT IN (SELECT id FROM u)
DELETE FROM s.t WHERE TRUE
CREATE TABLE IF NOT EXISTS s.t (id INTEGER NOT NULL, price DECIMAL(9, 2))
