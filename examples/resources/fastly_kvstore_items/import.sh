# The resource owns every key that it imports, so the next apply deletes those that the configuration lacks.
# If others write to the store too, import only the keys that start with a prefix of yours.
terraform import fastly_kvstore_items.pages STORE_ID/PREFIX

# Import every key of the store.
terraform import fastly_kvstore_items.pages STORE_ID
