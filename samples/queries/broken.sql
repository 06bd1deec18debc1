-- What arrives broken, and who carried it?
select product, carrier, count(*) as broken
from orders
join complaints using (order_id)
join products using (product_id)
where reason = 'broken'
group by product, carrier
order by broken desc, product, carrier
limit 3;
