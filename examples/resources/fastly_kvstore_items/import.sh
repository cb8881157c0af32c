# Import every key of the store.
terraform import fastly_kvstore_items.pages STORE_ID

# Import only the keys that start with a prefix. The next apply deletes any imported key that the configuration lacks.
terraform import fastly_kvstore_items.pages STORE_ID/PREFIX
