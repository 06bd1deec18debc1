-- Who complained of breakage and then ordered nothing in the first week of May?
select country, count(*) as customers
from customers
where customer_id in (select customer_id from orders join complaints using (order_id) where reason = 'broken')
  and customer_id not in (select customer_id from orders where ordered_on between '2024-05-01' and '2024-05-07')
group by country
order by customers desc, country;
