-- The best seller of each category among the customers of $city.
create view local_sales as
select category, product, sum(total) as revenue
from orders
join customers using (customer_id)
join products using (product_id)
where city = $city
group by category, product;

select * from local_sales
qualify rank() over (partition by category order by revenue desc) = 1
order by revenue desc;
