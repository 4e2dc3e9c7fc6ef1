apiVersion: v2
name: shop
description: A web shop that takes its database password as a value, or from an existing Secret.
version: 1.0.0
